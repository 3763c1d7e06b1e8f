"""The LTI 1.3 tool: launches, Deep Linking, and scores by Assignment and Grade Services."""
