[logo]
