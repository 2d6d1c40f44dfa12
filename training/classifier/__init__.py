"""Train, calibrate and harden the classifier."""
