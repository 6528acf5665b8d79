@echo off
rem Starts the packaged project. JAVA_HOME names the Java runtime, and JAVA_OPTS adds options to it.
setlocal
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java"
"%JAVA%" -XX:TieredStopAtLevel=1 -XX:-DontCompileHugeMethods %JAVA_OPTS% -jar "%~dp0..\lib\warehouse.jar" %*
exit /b %ERRORLEVEL%
