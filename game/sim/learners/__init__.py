"""One learner to a file. To add one, add its file: docs/architecture.md has an example."""
