# promtool test rules dashboards/prometheus/alerts.test.yml
rule_files:
  - alerts.yml
evaluation_interval: 30s

tests:
  - name: a key that moves between instances raises one alert, and a brief divergence none
    interval: 30s
    input_series:
      - series: fluxfit_status{fit="f", key="k", optimizer="gd", status="diverged", instance="a"}
        values: 0 1 1 1 stale
      - series: fluxfit_status{fit="f", key="k", optimizer="gd", status="diverged", instance="b"}
        values: _ _ _ 1 1
      - series: fluxfit_status{fit="f", key="k", optimizer="adam", status="diverged", instance="a"}
        values: 0 0 0 1 0
    alert_rule_test:
      - alertname: FitDiverged
        eval_time: 30s
      - alertname: FitDiverged
        eval_time: 90s
        exp_alerts:
          - exp_labels: { severity: critical, fit: f, key: k, optimizer: gd }
            exp_annotations:
              summary: f/k has diverged under gd
              action: Lower --rate or leave it out, then start the fit again.

  - name: a silent sensor raises one alert for all its optimizers, until it is heard again
    interval: 1m
    input_series:
      - series: fluxfit_status{fit="f", optimizer="gd", status="stale"}
        values: 0 1 1 0
      - series: fluxfit_status{fit="f", optimizer="adam", status="stale"}
        values: 0 1 1 0
    alert_rule_test:
      - alertname: FitStale
        eval_time: 2m
        exp_alerts:
          - exp_labels: { severity: warning, fit: f }
            exp_annotations:
              summary: f has stopped hearing from its sensor
              action: Check the sensor and its link. The last parameters still stand.
      - alertname: FitStale
        eval_time: 3m

  - name: a new change raises an alert for a while, even after a restart, and a restart does not
    interval: 1m
    input_series:
      - series: fluxfit_changes_total{fit="f", key="shifted"}
        values: 3 0 1+0x30
      - series: fluxfit_changes_total{fit="f", key="restarted"}
        values: 3 3 0+0x30
      - series: fluxfit_changes_total{fit="f", key="moved", instance="old"}
        values: 3 3 stale
      - series: fluxfit_changes_total{fit="f", key="moved", instance="new"}
        values: _ _ 0+0x30
    alert_rule_test:
      - alertname: FitChanged
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: warning, fit: f, key: shifted }
            exp_annotations:
              summary: f/shifted has changed in the last 15 minutes
              action: Inspect the sensor. If the change is to stay, start its fit again or use --on-change reset.
      - alertname: FitChanged
        eval_time: 20m

  - name: bad rows raise an alert, with or without a key, and filtered rows or an idle fit do not
    interval: 1m
    input_series:
      - series: fluxfit_observations_total{fit="bad", key="k"}
        values: 0+75x15
      - series: fluxfit_skipped_total{fit="bad", key="k", reason="missing"}
        values: 0+5x15
      - series: fluxfit_skipped_total{fit="bad", reason="malformed"}
        values: 0+20x15
      - series: fluxfit_observations_total{fit="picky"}
        values: 0+100x15
      - series: fluxfit_skipped_total{fit="picky", reason="filtered"}
        values: 0+900x15
      - series: fluxfit_skipped_total{fit="picky", reason="no_target"}
        values: 0+900x15
      - series: fluxfit_skipped_total{fit="picky", reason="between_runs"}
        values: 0+900x15
      - series: fluxfit_skipped_total{fit="picky", reason="missing"}
        values: 0+1x15
      - series: fluxfit_observations_total{fit="idle"}
        values: 0+0x15
      - series: fluxfit_skipped_total{fit="idle", reason="missing"}
        values: 0+0x15
    alert_rule_test:
      - alertname: ManyRowsSkipped
        eval_time: 3m
      - alertname: ManyRowsSkipped
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: warning, fit: bad }
            exp_annotations:
              summary: bad skips 25% of its rows
              action: Read the reason on the Pipeline dashboard, and mend the sender or the fit's options.

  - name: keys without meters are added up over instances
    interval: 1m
    input_series:
      - series: fluxfit_keys_left_out{fit="big", instance="a"}
        values: 30+0x10
      - series: fluxfit_keys_left_out{fit="big", instance="b"}
        values: 12+0x10
      - series: fluxfit_keys_left_out{fit="small", instance="a"}
        values: 0+0x10
    alert_rule_test:
      - alertname: KeysLeftOut
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: info, fit: big }
            exp_annotations:
              summary: big has 42 keys that alerts cannot name
              action: Raise --metrics-max-keys and --metrics-max-series, or add instances.

  - name: a broker that stays away raises an alert until it is back, and a reconnect none
    interval: 30s
    input_series:
      - series: fluxfit_source_up{fit="cut"}
        values: 1 0 0 0 1
      - series: fluxfit_source_up{fit="blip"}
        values: 1 0 1 0 1
      - series: fluxfit_broker_connected{fit="cut", role="source"}
        values: 1 0 0 0 1
      - series: fluxfit_broker_connected{fit="mute", role="publish"}
        values: 1 0 0 0 1
    alert_rule_test:
      - alertname: SourceAway
        eval_time: 90s
        exp_alerts:
          - exp_labels: { severity: critical, fit: cut }
            exp_annotations:
              summary: cut cannot reach its source's broker
              action: Check the broker and the link. /healthz and the log give the reason.
      - alertname: SourceAway
        eval_time: 2m
      - alertname: PublisherAway
        eval_time: 90s
        exp_alerts:
          - exp_labels: { severity: warning, fit: mute }
            exp_annotations:
              summary: mute cannot reach the broker that it publishes to
              action: Check the broker and the link. Events past 10,000 are dropped meanwhile.

  - name: a lost session raises an alert for a while, also when it is found at the start
    interval: 1m
    input_series:
      - series: fluxfit_broker_sessions_lost_total{fit="running", instance="old"}
        values: 0 0 1+0x30
      - series: fluxfit_broker_sessions_lost_total{fit="started", instance="new"}
        values: 1+0x32
      - series: fluxfit_broker_sessions_lost_total{fit="fine", instance="new"}
        values: 0+0x32
      - series: process_uptime_seconds{instance="new"}
        values: 5+60x32
    alert_rule_test:
      - alertname: SessionLost
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: warning, fit: running }
            exp_annotations:
              summary: The broker has lost the session of running, and any messages in it
              action: Turn on the broker's persistence.
          - exp_labels: { severity: warning, fit: started }
            exp_annotations:
              summary: The broker has lost the session of started, and any messages in it
              action: Turn on the broker's persistence.
      - alertname: SessionLost
        eval_time: 20m

  - name: rows that stay missing and dropped events raise alerts, and late rows do not
    interval: 1m
    input_series:
      - series: fluxfit_sequence_missed{fit="lossy"}
        values: 0+0x15 4000+0x20
      - series: fluxfit_sequence_missed{fit="late"}
        values: 0+0x20 7 7 0+0x13
      - series: fluxfit_events_dropped_total{fit="full"}
        values: 0+0x15 9+0x20
    alert_rule_test:
      - alertname: RowsMissed
        eval_time: 22m
        exp_alerts:
          - exp_labels: { severity: warning, fit: lossy }
            exp_annotations:
              summary: lossy has missed 4000 rows in the last 15 minutes
              action: Have the sender publish at QoS 1, and raise the broker's queue limit.
      - alertname: EventsDropped
        eval_time: 22m
        exp_alerts:
          - exp_labels: { severity: warning, fit: full }
            exp_annotations:
              summary: full has dropped events in the last 15 minutes
              action: Read the reason in the process's log.
      - alertname: EventsDropped
        eval_time: 35m

  - name: only a fluxfit target that stays down raises an alert
    interval: 30s
    input_series:
      - series: up{job="fluxfit", instance="gone"}
        values: 1 0 0 0
      - series: up{job="fluxfit-kafka", instance="restarted"}
        values: 1 0 1 0
      - series: up{job="other", instance="other"}
        values: 0 0 0 0
    alert_rule_test:
      - alertname: TargetDown
        eval_time: 90s
        exp_alerts:
          - exp_labels: { severity: critical, job: fluxfit, instance: gone }
            exp_annotations:
              summary: gone cannot be scraped
              action: Read the process's log and start it again. If it runs, see Prometheus's Targets page for the error.

  - name: the early end of a reach raises an alert, until the part is replaced
    interval: 5m
    input_series:
      - series: fluxfit_reach_remaining_seconds{fit="f", key="clogging", estimate="early"}
        values: 700000 518400 518400 3000000
      - series: fluxfit_reach_remaining_seconds{fit="f", key="clogging", estimate="best"}
        values: 900000 800000 800000 4000000
      - series: fluxfit_reach_remaining_seconds{fit="f", key="clogging", estimate="late"}
        values: 999999 900000 900000 5000000
    alert_rule_test:
      - alertname: ReachNear
        eval_time: 5m
      - alertname: ReachNear
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: warning, fit: f, key: clogging }
            exp_annotations:
              summary: f/clogging may reach its limit in 6d 0h 0m 0s
              action: Plan the replacement. The Fleet dashboard has the likely time and the latest.
      - alertname: ReachNear
        eval_time: 15m

  - name: a reach that is past or has no interval raises an alert, and one that the rows do not show none
    interval: 5m
    input_series:
      - series: fluxfit_reach_remaining_seconds{fit="f", key="past", estimate="early"}
        values: -600 -600
      - series: fluxfit_reach_remaining_seconds{fit="f", key="past", estimate="best"}
        values: -60 -60
      - series: fluxfit_reach_remaining_seconds{fit="f", key="past", estimate="late"}
        values: +Inf +Inf
      - series: fluxfit_reach_remaining_seconds{fit="f", key="penalised", estimate="early"}
        values: NaN NaN
      - series: fluxfit_reach_remaining_seconds{fit="f", key="penalised", estimate="best"}
        values: 3600 3600
      - series: fluxfit_reach_remaining_seconds{fit="f", key="penalised", estimate="late"}
        values: NaN NaN
      - series: fluxfit_reach_remaining_seconds{fit="f", key="new", estimate="early"}
        values: 600 600
      - series: fluxfit_reach_remaining_seconds{fit="f", key="new", estimate="best"}
        values: 3600 3600
      - series: fluxfit_reach_remaining_seconds{fit="f", key="new", estimate="late"}
        values: +Inf +Inf
      - series: fluxfit_reach_remaining_seconds{fit="f", key="never", estimate="early"}
        values: +Inf +Inf
      - series: fluxfit_reach_remaining_seconds{fit="f", key="never", estimate="best"}
        values: +Inf +Inf
      - series: fluxfit_reach_remaining_seconds{fit="f", key="never", estimate="late"}
        values: +Inf +Inf
      - series: fluxfit_reach_remaining_seconds{fit="f", key="unusable", estimate="early"}
        values: NaN NaN
      - series: fluxfit_reach_remaining_seconds{fit="f", key="unusable", estimate="best"}
        values: NaN NaN
      - series: fluxfit_reach_remaining_seconds{fit="f", key="unusable", estimate="late"}
        values: NaN NaN
    alert_rule_test:
      - alertname: ReachNear
        eval_time: 5m
        exp_alerts:
          - exp_labels: { severity: warning, fit: f, key: past }
            exp_annotations:
              summary: f/past may have reached its limit
              action: Plan the replacement. The Fleet dashboard has the likely time and the latest.
          - exp_labels: { severity: warning, fit: f, key: penalised }
            exp_annotations:
              summary: f/penalised may reach its limit in 1h 0m 0s
              action: Plan the replacement. The Fleet dashboard has the likely time and the latest.
