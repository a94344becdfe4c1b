"""From folders, zips and SPECs to entries. Submissions are only read, and none is run here."""
