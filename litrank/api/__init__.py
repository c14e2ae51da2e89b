"""The functions behind the commands. Each imports its heavy libraries only when called."""
