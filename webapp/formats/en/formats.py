"""Django reads date formats from a locale's module, not from the settings."""

DATE_FORMAT = "j M Y"
DATETIME_FORMAT = "j M Y, H:i T"
