"""The window: input, panels and the frame loop."""

# This comes before anything imports glfw, so that both use the one GLFW that ImGui was built against.
import imgui_bundle  # noqa: F401
