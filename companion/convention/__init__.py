"""What a convention needs: the day's report, and the hall's board over MQTT."""
