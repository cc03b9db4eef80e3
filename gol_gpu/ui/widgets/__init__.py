"""The parts from which panels and dialogs are built."""
