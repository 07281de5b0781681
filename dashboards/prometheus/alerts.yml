groups:
  - name: fluxfit
    rules:
      - alert: FitDiverged
        expr: max by (fit, key, optimizer) (fluxfit_status{status="diverged"}) == 1
        for: 30s
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.fit }}{{ with $labels.key }}/{{ . }}{{ end }} has diverged under {{ $labels.optimizer }}"
          action: Lower --rate or leave it out, then start the fit again.

      - alert: FitStale
        expr: max by (fit, key) (fluxfit_status{status="stale"}) == 1
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.fit }}{{ with $labels.key }}/{{ . }}{{ end }} has stopped hearing from its sensor"
          action: Check the sensor and its link. The last parameters still stand.

      - alert: FitChanged
        expr: sum by (fit, key) (increase(fluxfit_changes_total[15m])) > 0
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.fit }}{{ with $labels.key }}/{{ . }}{{ end }} has changed in the last 15 minutes"
          action: Inspect the sensor. If the change is to stay, start its fit again or use --on-change reset.

      # The least of the estimates is the early end. While the late end is open the rows do not show
      # that the curve gets there at all, as with every key's first few.
      - alert: ReachNear
        expr: |
          min by (fit, key) (fluxfit_reach_remaining_seconds) < 7 * 86400
          unless (
            min by (fit, key) (fluxfit_reach_remaining_seconds{estimate="late"}) == +Inf
            and min by (fit, key) (fluxfit_reach_remaining_seconds{estimate="best"}) > 0
          )
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.fit }}{{ with $labels.key }}/{{ . }}{{ end }} may {{ if gt $value 0.0 }}reach its limit in {{ $value | humanizeDuration }}{{ else }}have reached its limit{{ end }}"
          action: Plan the replacement. The Fleet dashboard has the likely time and the latest.

      # A filter, runs, a join, a sequence number and the retained flag drop rows on purpose.
      - alert: ManyRowsSkipped
        expr: |
          sum by (fit) (rate(fluxfit_skipped_total{reason!~"filtered|between_runs|no_target|repeated|retained"}[5m]))
          / (
            sum by (fit) (rate(fluxfit_skipped_total{reason!~"filtered|between_runs|no_target|repeated|retained"}[5m]))
            + sum by (fit) (rate(fluxfit_observations_total[5m]))
          ) > 0.1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.fit }} skips {{ $value | humanizePercentage }} of its rows"
          action: Read the reason on the Pipeline dashboard, and mend the sender or the fit's options.

      - alert: KeysLeftOut
        expr: sum by (fit) (fluxfit_keys_left_out) > 0
        for: 5m
        labels:
          severity: info
        annotations:
          summary: "{{ $labels.fit }} has {{ $value }} keys that alerts cannot name"
          action: Raise --metrics-max-keys and --metrics-max-series, or add instances.

      - alert: SourceAway
        expr: min by (fit) (fluxfit_source_up) == 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.fit }} cannot reach its source's broker"
          action: Check the broker and the link. /healthz and the log give the reason.

      - alert: PublisherAway
        expr: min by (fit) (fluxfit_broker_connected{role="publish"}) == 0
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.fit }} cannot reach the broker that it publishes to"
          action: Check the broker and the link. Events past 10,000 are dropped meanwhile.

      # A loss found at the start comes before the first scrape, so no increase would show it.
      - alert: SessionLost
        expr: |
          sum by (fit) (
            increase(fluxfit_broker_sessions_lost_total[15m]) > 0
            or (fluxfit_broker_sessions_lost_total and on (instance) process_uptime_seconds < 900)
          ) > 0
        labels:
          severity: warning
        annotations:
          summary: "The broker has lost the session of {{ $labels.fit }}, and any messages in it"
          action: Turn on the broker's persistence.

      # The delay lets late rows close their gaps.
      - alert: RowsMissed
        expr: sum by (fit) (fluxfit_sequence_missed) - sum by (fit) (fluxfit_sequence_missed offset 15m) > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.fit }} has missed {{ $value }} rows in the last 15 minutes"
          action: Have the sender publish at QoS 1, and raise the broker's queue limit.

      - alert: EventsDropped
        expr: sum by (fit) (increase(fluxfit_events_dropped_total[15m])) > 0
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.fit }} has dropped events in the last 15 minutes"
          action: Read the reason in the process's log.

      - alert: TargetDown
        expr: up{job=~"fluxfit.*"} == 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped"
          action: Read the process's log and start it again. If it runs, see Prometheus's Targets page for the error.
