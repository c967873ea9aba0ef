INSERT INTO alert_episodes (audience, kind, subject, product, number, opened, closed)
