-- timezoneOf fails on a zone that this server does not know, before it can break the views.
INSERT INTO database_settings (name, value) SELECT 'time_zone', timezoneOf(now(@zone))
