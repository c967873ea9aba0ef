INSERT INTO review_places ({{template "place"}}, version, written)
