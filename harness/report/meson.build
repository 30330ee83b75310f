sources += files(
  'chart/axis.c', 'chart/bars.c', 'chart/canvas.c', 'chart/chart.c', 'chart/fonts.c',
  'chart/gnuplot.c', 'chart/history.c', 'chart/inputs.c', 'chart/lettering.c', 'chart/lines.c',
  'chart/roofline.c', 'chart/rows.c', 'chart/sweep.c', 'chart/ulp.c', 'export/junit.c',
  'export/tables.c', 'export/trackers.c', 'html/changes.c', 'html/fleet.c', 'html/html.c',
  'html/page.c', 'html/pictures.c', 'html/results.c', 'html/summary.c', 'html/thumbnail.c',
  'text/comparison.c', 'text/devices.c', 'text/matrix.c', 'text/pixels.c', 'text/rates.c',
  'text/results.c', 'text/selftest.c', 'text/stress.c', 'text/table.c', 'text/tune.c',
  'text/fuzz.c', 'text/health.c', 'chart/stress.c', 'export/prometheus.c', 'html/health.c',
  'export/deqp.c',
)

embedded += files('html/page.css', 'html/sort.js')
