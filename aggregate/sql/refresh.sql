SYSTEM REFRESH VIEW aspect_daily_rollup;
SYSTEM REFRESH VIEW product_aspect_monthly_rollup;
SYSTEM REFRESH VIEW coverage_daily_rollup;
SYSTEM REFRESH VIEW theme_daily_rollup;
SYSTEM WAIT VIEW aspect_daily_rollup;
SYSTEM WAIT VIEW product_aspect_monthly_rollup;
SYSTEM WAIT VIEW coverage_daily_rollup;
SYSTEM WAIT VIEW theme_daily_rollup;
