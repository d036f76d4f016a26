import sys

from rlradio.cli.main import main

sys.exit(main())
