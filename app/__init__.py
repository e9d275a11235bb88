"""The web server: REST routes and pages."""
