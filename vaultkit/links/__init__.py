"""Which file, heading or block a link means. Nothing here touches a file."""
