"""Training the bots that learn, and making data sets to train on."""
