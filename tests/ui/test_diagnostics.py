"""The Diagnostics page and Predict in the real window. Expected values are R's, from lm and glm."""
