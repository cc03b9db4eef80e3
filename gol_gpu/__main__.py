"""`python -m gol_gpu` is `gol-gpu`."""

from gol_gpu.cli.main import main

if __name__ == "__main__":
    main()
