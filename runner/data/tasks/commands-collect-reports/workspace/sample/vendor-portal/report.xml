<testsuite name="portal" tests="8"/>
