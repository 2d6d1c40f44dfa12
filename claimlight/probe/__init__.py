"""Test a verdict with adversarial paraphrases, after Li et al., 2020."""
