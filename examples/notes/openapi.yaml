openapi: 3.1.0
info:
  title: Notes
  version: 1.0.0
servers:
  - url: http://127.0.0.1:8123/v1
security:
  - token: []
paths:
  /notes:
    get:
      operationId: listNotes
      tags: [notes]
      summary: List notes, oldest first
      parameters:
        - name: tag
          in: query
          description: Only notes that have every one of these tags
          schema: { type: array, items: { type: string } }
      responses:
        "200":
          description: The notes
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Note" } }
    post:
      operationId: addNote
      tags: [notes]
      summary: Add a note
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Note" }
      responses:
        "201":
          description: The note, with its id
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Note" }
  /notes/{id}:
    delete:
      operationId: deleteNote
      tags: [notes]
      summary: Delete a note
      parameters:
        - { name: id, in: path, required: true, schema: { type: integer } }
      responses:
        "204": { description: Deleted }
        "404": { description: No such note }
components:
  securitySchemes:
    token: { type: http, scheme: bearer }
  schemas:
    Note:
      type: object
      required: [id, text]
      properties:
        id: { type: integer, readOnly: true }
        text: { type: string, description: What the note says }
        tags: { type: array, items: { type: string }, description: Words to find it by }
