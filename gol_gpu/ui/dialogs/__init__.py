"""The dialogs that cover the board until they are closed."""
