"""Start bayesgui from a checkout."""

from bayesgui.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
