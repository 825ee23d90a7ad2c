"""Many tables and one board, over MQTT. It knows no game, so nothing from a broker can become a move."""
