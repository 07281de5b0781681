openapi: 3.1.0
info:
  title: fluxfit
  version: "1"
  description: Feeds and reads the fits of one process. http.md explains the guards and limits.
servers:
  - url: http://127.0.0.1:8080
security:
  - {}
  - token: []
  - browser: []

paths:
  /api/fits:
    get:
      operationId: listFits
      summary: The fits of this process, with their totals
      responses:
        "200":
          description: The fits.
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Fit" } }
        default: { $ref: "#/components/responses/Refusal" }

  /api/fits/{name}:
    parameters:
      - $ref: "#/components/parameters/name"
      - $ref: "#/components/parameters/key"
    get:
      operationId: getResult
      summary: The current result, which includes every row that has been answered for
      parameters:
        - $ref: "#/components/parameters/optimizer"
        - { name: offset, in: query, schema: { type: integer, minimum: 0, default: 0 } }
        - { name: limit, in: query, schema: { type: integer, minimum: 0, maximum: 1000, default: 100 } }
      responses:
        "200":
          description: One result, or for a fit with keys asked without one, a page of results.
          content:
            application/json:
              schema:
                oneOf:
                  - $ref: "#/components/schemas/Result"
                  - $ref: "#/components/schemas/Results"
        default: { $ref: "#/components/responses/Refusal" }
    delete:
      operationId: reset
      summary: Starts this key's fit again, or with all=true, every key's
      parameters:
        - name: all
          in: query
          description: Needed in place of a key where the fit has keys.
          schema: { type: boolean, enum: [true] }
      responses:
        "200":
          description: How many fits were reset. With --state, that is on disk.
          content:
            application/json:
              schema:
                type: object
                required: [reset]
                properties: { reset: { type: integer } }
        default: { $ref: "#/components/responses/Refusal" }

  /api/fits/{name}/observations:
    parameters:
      - $ref: "#/components/parameters/name"
    post:
      operationId: postObservations
      summary: Fits rows as they arrive
      parameters:
        - name: Idempotency-Key
          in: header
          description: Makes the post count whole or not at all, and only once.
          schema: { type: string, minLength: 1, maxLength: 255 }
      requestBody:
        description: The format is recognised from the body, which may have a Content-Encoding of gzip.
        content:
          text/csv: { schema: { type: string }, example: "x,y\n1,2.4\n2,3.1\n" }
          application/json: { schema: { type: [object, array] }, example: '{"x": 3, "y": 3.4}' }
          application/jsonl: { schema: { type: string }, example: "{\"x\":4,\"y\":4.1}\n{\"x\":5,\"y\":4.4}\n" }
          text/plain: { schema: { type: string }, example: "probe x=6,y=5.1\n" }
      responses:
        "200":
          description: Every row is learned or skipped. With --state, that is on disk.
          headers:
            Idempotent-Replayed:
              description: Present if the key was seen before; the counts are then the first post's.
              schema: { const: "true" }
          content:
            application/json:
              schema:
                type: object
                required: [accepted, skipped]
                properties:
                  accepted: { type: integer }
                  skipped: { type: integer }
                  reasons: { $ref: "#/components/schemas/Skipped" }
        default: { $ref: "#/components/responses/Refusal" }

  /api/fits/{name}/predict:
    parameters:
      - $ref: "#/components/parameters/name"
    get:
      operationId: predict
      summary: A prediction with the 95% interval for a new reading
      parameters:
        - $ref: "#/components/parameters/key"
        - $ref: "#/components/parameters/optimizer"
        - name: inputs
          in: query
          required: true
          description: A number for each input of the formula, by name, as in x=3. Any other name is refused.
          style: form
          explode: true
          schema: { type: object, additionalProperties: { type: number } }
        - $ref: "#/components/parameters/sigma"
        - $ref: "#/components/parameters/weight"
      responses:
        "200":
          description: The prediction, which is null while the fit warms up.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Prediction" }
        default: { $ref: "#/components/responses/Refusal" }

  /api/fits/{name}/solve:
    parameters:
      - $ref: "#/components/parameters/name"
    get:
      operationId: solve
      summary: The input that gives a reading, with its 95% interval
      parameters:
        - $ref: "#/components/parameters/key"
        - $ref: "#/components/parameters/optimizer"
        - { name: for, in: query, description: The input to find. A formula of one input needs none., schema: { type: string } }
        - name: reading
          in: query
          required: true
          description: A number for the target and for each other input, by name, as in y=100. Any other name is refused.
          style: form
          explode: true
          schema: { type: object, additionalProperties: { type: number } }
        - $ref: "#/components/parameters/sigma"
        - $ref: "#/components/parameters/weight"
      responses:
        "200":
          description: The solution, or the reason why there is none.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Solution" }
        default: { $ref: "#/components/responses/Refusal" }

  /api/fits/{name}/score:
    parameters:
      - $ref: "#/components/parameters/name"
    post:
      operationId: score
      summary: Checks the present fit against rows, which it does not learn
      parameters:
        - $ref: "#/components/parameters/key"
        - $ref: "#/components/parameters/optimizer"
      requestBody:
        description: Rows with their targets, in any format of the observations, uncompressed.
        content:
          text/csv: { schema: { type: string }, example: "x,y\n1,2.4\n2,3.1\n" }
      responses:
        "200":
          description: The errors, in the units of the left side.
          content:
            application/json:
              schema:
                type: object
                required: [type, fit, key, n, skipped, rmse, bias, coverage, problem]
                properties:
                  type: { const: score }
                  fit: { type: string }
                  key: { type: [string, "null"] }
                  n: { type: integer }
                  skipped: { type: integer, description: "Rows that are incomplete, or of another key." }
                  rmse: { $ref: "#/components/schemas/Number" }
                  bias: { $ref: "#/components/schemas/Number", description: Predicted less actual. }
                  coverage: { $ref: "#/components/schemas/Number", description: The share inside the 95% interval. }
                  problem: { type: [string, "null"], description: Why the fit is not usable. }
        default: { $ref: "#/components/responses/Refusal" }

  /api/fits/{name}/events:
    parameters:
      - $ref: "#/components/parameters/name"
    get:
      operationId: followEvents
      summary: Server-sent events from now on
      parameters:
        - $ref: "#/components/parameters/key"
        - name: emit
          in: query
          explode: false
          schema:
            type: array
            items: { enum: [step, prediction, anomaly, change, result] }
            default: [step, anomaly, change, result]
      responses:
        "200":
          description: Each event is one data line, whose JSON this schema describes.
          content:
            text/event-stream:
              schema:
                oneOf:
                  - $ref: "#/components/schemas/Step"
                  - $ref: "#/components/schemas/Prediction"
                  - $ref: "#/components/schemas/Anomaly"
                  - $ref: "#/components/schemas/Change"
                  - $ref: "#/components/schemas/Result"
                  - $ref: "#/components/schemas/Missed"
        default: { $ref: "#/components/responses/Refusal" }

  /metrics:
    get:
      operationId: getMetrics
      summary: The meters, for Prometheus
      responses:
        "200":
          description: Prometheus's text format 0.0.4.
          content:
            text/plain: { schema: { type: string } }
        default: { $ref: "#/components/responses/Refusal" }

  /healthz:
    get:
      operationId: getHealth
      summary: Whether every fit is well; 503 if one is starting, has failed or cannot save
      security: []
      responses:
        "200":
          description: All is well.
          content:
            application/json:
              schema:
                type: object
                required: [status]
                properties: { status: { const: ok } }
        default: { $ref: "#/components/responses/Refusal" }

  /:
    get:
      operationId: getPage
      summary: The live page
      responses:
        "200":
          description: The page.
          content:
            text/html: { schema: { type: string } }
        default: { $ref: "#/components/responses/Refusal" }

components:
  securitySchemes:
    token: { type: http, scheme: bearer, description: "The value of FLUXFIT_TOKEN, where that is set." }
    browser: { type: http, scheme: basic, description: "Any user name, with the token as the password." }

  parameters:
    name: { name: name, in: path, required: true, description: The fit's --name., schema: { type: string } }
    key: { name: key, in: query, description: A value of the --key column., schema: { type: string, minLength: 1 } }
    optimizer: { name: optimizer, in: query, description: The first unless given., schema: { type: string } }
    sigma: { name: sigma, in: query, description: "The reading's own standard deviation, for a fit with --sigma.", schema: { type: number, exclusiveMinimum: 0 } }
    weight: { name: weight, in: query, description: "The reading's own weight, for any other fit.", schema: { type: number, exclusiveMinimum: 0 } }

  responses:
    Refusal:
      description: A 4xx or 5xx with its cause. For a post, the counts say how far it got.
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error: { type: string }
              accepted: { type: integer }
              skipped: { type: integer }
              reasons: { $ref: "#/components/schemas/Skipped" }
              unconfirmed: { type: integer, description: Rows in memory that are saved if the disk recovers. }

  schemas:
    Number: { type: [number, "null"], description: Null where unknown. }
    Numbers: { type: object, additionalProperties: { $ref: "#/components/schemas/Number" } }
    Texts: { type: array, items: { type: string } }
    Skipped: { type: object, description: Rows by reason., additionalProperties: { type: integer } }

    Time: { type: [string, "null"], description: "ISO 8601, in UTC." }

    Derived:
      type: object
      required: [value, stderr, low, high]
      additionalProperties: { $ref: "#/components/schemas/Number" }

    Target:
      type: [object, "null"]
      required: [value, low, high]
      additionalProperties: { $ref: "#/components/schemas/Number" }

    Reach:
      type: [object, "null"]
      required: [value, at, low, high, above, time, time_low, time_high]
      properties:
        value: { type: number }
        at: { $ref: "#/components/schemas/Number", description: In the input's units; null if the curve does not get there. }
        low: { $ref: "#/components/schemas/Number", description: Null if not even its band does. }
        high: { $ref: "#/components/schemas/Number", description: Null if it may never. }
        above: { type: [boolean, "null"], description: Whether the curve is above the value at the end of the data. }
        time: { $ref: "#/components/schemas/Time" }
        time_low: { $ref: "#/components/schemas/Time" }
        time_high: { $ref: "#/components/schemas/Time" }

    Solution:
      type: object
      required: [type, fit, key, optimizer, input, solved, low, high, extrapolated, in_range, problem]
      properties:
        type: { const: solution }
        fit: { type: string }
        key: { type: [string, "null"] }
        optimizer: { type: string }
        input: { type: string }
        solved: { $ref: "#/components/schemas/Number", description: "The one solution in the fitted range, or else the nearest outside it." }
        low: { $ref: "#/components/schemas/Number", description: Null if the interval is open. }
        high: { $ref: "#/components/schemas/Number" }
        extrapolated: { type: boolean }
        in_range: { type: array, items: { type: number }, description: Every solution in the fitted range. }
        problem: { type: [string, "null"], description: Why nothing was solved. }

    Fit:
      type: object
      description: A fit that has not started has only its name and trouble.
      required: [name, trouble]
      properties:
        name: { type: string }
        trouble: { type: [string, "null"], description: Why it is not learning. }
        formula: { type: string }
        inputs: { $ref: "#/components/schemas/Texts" }
        params: { $ref: "#/components/schemas/Texts" }
        optimizers: { $ref: "#/components/schemas/Texts" }
        keys: { type: integer }
        observations: { type: integer }
        skipped: { $ref: "#/components/schemas/Skipped" }
        problems: { $ref: "#/components/schemas/Texts", description: The first few skipped rows. }

    Results:
      type: object
      required: [type, fit, keys, results]
      properties:
        type: { const: results }
        fit: { type: string }
        keys: { type: integer, description: How many there are in all. }
        results: { type: array, items: { $ref: "#/components/schemas/Result" } }

    Missed:
      type: object
      required: [type, count]
      properties:
        type: { const: missed }
        count: { type: integer, description: The events that this subscriber was too slow for. }

    # From here on, generated by: mvn test -Dtest=EventSchemasTest -Drewrite
    Status: { enum: [warming_up, converging, converged, undetermined, diverged, stale] }

    Event:
      type: object
      required: [type, fit, key, optimizer, time, run]
      properties:
        type: { type: string }
        fit: { type: string }
        key: { type: [string, "null"] }
        optimizer: { type: string }
        time: { type: [string, "null"], description: 'Of its row, or of the latest row learned: ISO 8601, in UTC.' }
        run: { type: [integer, "null"], description: 'Counted from 1 for each key, where runs are fitted apart.' }

    Step:
      $ref: "#/components/schemas/Event"
      required: [type, step, n, loss, loss_excess, params, gradient_norm, status, row]
      properties:
        type: { const: step }
        step: { type: integer }
        n: { type: integer }
        loss: { $ref: "#/components/schemas/Number" }
        loss_excess: { $ref: "#/components/schemas/Number" }
        params: { $ref: "#/components/schemas/Numbers" }
        gradient_norm: { $ref: "#/components/schemas/Number" }
        status: { $ref: "#/components/schemas/Status" }
        row: { type: integer, description: 'The latest row learned.' }

    Prediction:
      $ref: "#/components/schemas/Event"
      required: [type, row, predicted, low, high, actual, extrapolated, target]
      properties:
        type: { const: prediction }
        row: { type: integer, description: '0 for one that was asked for.' }
        predicted: { $ref: "#/components/schemas/Number" }
        low: { $ref: "#/components/schemas/Number" }
        high: { $ref: "#/components/schemas/Number" }
        actual: { $ref: "#/components/schemas/Number" }
        extrapolated: { type: boolean }
        target: { $ref: "#/components/schemas/Target", description: 'y itself, where the left side is such as log(y).' }

    Anomaly:
      $ref: "#/components/schemas/Event"
      required: [type, row, predicted, actual, score]
      properties:
        type: { const: anomaly }
        row: { type: integer }
        predicted: { $ref: "#/components/schemas/Number" }
        actual: { $ref: "#/components/schemas/Number" }
        score: { $ref: "#/components/schemas/Number" }

    Change:
      $ref: "#/components/schemas/Event"
      required: [type, row, params]
      properties:
        type: { const: change }
        row: { type: integer }
        params: { $ref: "#/components/schemas/Numbers", description: 'The fit before the change.' }

    Result:
      $ref: "#/components/schemas/Event"
      required: [type, status, reason, usable, formula, inputs, n, skipped, steps, loss, params, fixed, stderr, errors, intervals, derived, reach, chi2, dof, rmse, r2, prediction_rmse, half_life, n_effective, covariance, ranges, warnings, warning_codes, loss_excess, gradient_norm, steps_to_converge, starts, starts_agreed, observations, anomalies, changes]
      properties:
        type: { const: result }
        status: { $ref: "#/components/schemas/Status" }
        reason: { type: string }
        usable: { type: boolean }
        formula: { type: string }
        inputs: { $ref: "#/components/schemas/Texts" }
        n: { type: integer }
        skipped: { type: object, additionalProperties: { type: integer }, description: 'Rows by reason.' }
        steps: { type: integer }
        loss: { $ref: "#/components/schemas/Number" }
        params: { $ref: "#/components/schemas/Numbers" }
        fixed: { $ref: "#/components/schemas/Texts", description: 'The params that were held, and so have no errors.' }
        stderr: { $ref: "#/components/schemas/Numbers" }
        errors: { type: string, description: 'classical, robust or known.' }
        intervals: { type: object, additionalProperties: { type: array, items: { $ref: "#/components/schemas/Number" } }, description: 'At 95%.' }
        derived: { type: object, additionalProperties: { $ref: "#/components/schemas/Derived" }, description: 'By name, with a 95% interval whose open end is null.' }
        reach: { $ref: "#/components/schemas/Reach", description: 'Where the curve next gets to the value, or last did, with a 95% interval.' }
        chi2: { $ref: "#/components/schemas/Number" }
        dof: { $ref: "#/components/schemas/Number" }
        rmse: { $ref: "#/components/schemas/Number" }
        r2: { $ref: "#/components/schemas/Number" }
        prediction_rmse: { $ref: "#/components/schemas/Number", description: 'In predicting each of about the latest 150 rows before it was learned.' }
        half_life: { $ref: "#/components/schemas/Number", description: 'The one in use, in rows.' }
        n_effective: { $ref: "#/components/schemas/Number" }
        covariance: { type: [array, "null"], items: { type: array, items: { $ref: "#/components/schemas/Number" } } }
        ranges: { type: object, additionalProperties: { type: array, items: { $ref: "#/components/schemas/Number" } } }
        warnings: { $ref: "#/components/schemas/Texts" }
        warning_codes: { $ref: "#/components/schemas/Texts", description: 'The code of each warning, in the same order.' }
        loss_excess: { $ref: "#/components/schemas/Number" }
        gradient_norm: { $ref: "#/components/schemas/Number" }
        steps_to_converge: { type: [integer, "null"] }
        starts: { type: integer }
        starts_agreed: { type: integer }
        observations: { type: integer }
        anomalies: { type: integer }
        changes: { type: integer }
        calibration: { type: object, description: What fluxfit predict needs besides the parameters. }
