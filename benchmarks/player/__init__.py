"""The running program: Next, launch, CPU, memory, the window, large data and endurance."""
