"""What ML-KEM and ML-DSA share: the transform that their standards fix."""
