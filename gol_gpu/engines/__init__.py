"""The engines that hold a board and advance it. `base.py` has the contract."""
