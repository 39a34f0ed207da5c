/** Small, and with one finding and one thing that another host gets wrong. */
export const EXAMPLE = `{
  "message": "Book a table",
  "requestedSchema": {
    "type": "object",
    "properties": {
      "name": {
        "type": "string",
        "title": "Name"
      },
      "guests": {
        "type": "integer",
        "title": "Guests",
        "minimum": 1,
        "maximum": 8,
        "default": 2
      },
      "seating": {
        "type": "string",
        "title": "Seating",
        "enum": ["Hall", "Patio"],
        "default": "Bar"
      }
    },
    "required": ["name", "guests"]
  }
}`;
