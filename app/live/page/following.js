// The phone in class.
