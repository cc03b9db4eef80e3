"""The GPU engine. Only this package and its shaders know how cells are packed into textures."""
