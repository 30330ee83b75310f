sources += files(
  'chart/axis.c', 'chart/bars.c', 'chart/canvas.c', 'chart/chart.c', 'chart/fonts.c',
  'chart/gnuplot.c', 'chart/history.c', 'chart/inputs.c', 'chart/intensity.c', 'chart/lettering.c',
  'chart/lines.c', 'chart/merged.c', 'chart/roofline.c', 'chart/rows.c', 'chart/stress.c',
  'chart/sweep.c', 'chart/ulp.c', 'chart/values.c', 'export/deqp.c', 'export/junit.c',
  'export/prometheus.c', 'export/tables.c', 'export/trackers.c', 'html/benchmarks.c',
  'html/changes.c', 'html/conformance.c', 'html/evidence.c', 'html/failures.c', 'html/figures.c',
  'html/findings.c', 'html/fleet.c', 'html/health.c', 'html/html.c', 'html/machines.c',
  'html/overview.c', 'html/page.c', 'html/peaks.c', 'html/pictures.c', 'html/subject.c',
  'html/tally.c', 'html/thumbnail.c', 'html/verdict.c', 'html/workloads.c', 'text/comparison.c',
  'text/devices.c', 'text/fuzz.c', 'text/health.c', 'text/matrix.c', 'text/pixels.c',
  'text/rates.c', 'text/results.c', 'text/selftest.c', 'text/stress.c', 'text/table.c',
  'text/tune.c',
)

embedded += files('html/page.css', 'html/page.js')
