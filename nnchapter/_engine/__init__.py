"""What buys only speed or last digits. No lesson needs it to be understood."""
