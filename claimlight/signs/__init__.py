"""The fine-tuned BERT that names warning signs, and tells a scam."""
