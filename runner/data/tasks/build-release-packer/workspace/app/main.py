print("kiosk ready")
