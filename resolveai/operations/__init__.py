"""Running the product: server, workers, sign-in, health, backup."""
