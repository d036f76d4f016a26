"""Export, studies, simulation, evaluation and the deep agent."""
