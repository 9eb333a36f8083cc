<problem><judging><testset name="tests">
<time-limit>5000</time-limit><memory-limit>268435456</memory-limit><test-count>2</test-count>
<input-path-pattern>tests/%d</input-path-pattern><answer-path-pattern>tests/%d.a</answer-path-pattern>
<tests><test group="a" points="30"/><test group="b" points="70"/></tests>
<groups><group name="a" points-policy="each-test"/><group name="b" points-policy="each-test"/></groups>
</testset></judging></problem>
