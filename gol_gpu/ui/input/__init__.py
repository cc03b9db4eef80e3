"""From keys and the mouse to actions, the camera and the tools."""
