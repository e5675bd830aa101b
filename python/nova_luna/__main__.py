"""``python -m nova_luna`` runs the ``nova-luna`` command."""

import sys

from nova_luna._cli import main

if __name__ == "__main__":
    sys.exit(main())
