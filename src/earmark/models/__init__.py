"""The neural networks: downloading and converting checkpoints, features, and running them."""
