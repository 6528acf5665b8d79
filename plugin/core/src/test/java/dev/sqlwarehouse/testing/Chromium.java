package dev.sqlwarehouse.testing;

import java.net.URL;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.logging.LoggingPreferences;

/** The machine's own Chromium, headless. Looking for an element waits until it is there. */
public final class Chromium implements AutoCloseable {
    /** This only ends a test that would hang, so it is far longer than a busy machine needs. */
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private static final Pattern URL = Pattern.compile("\"url\":\"([^\"]*)\"");
    private static final OnDemand<Installation> INSTALLED = new OnDemand<>(
            "Chromium",
            () -> new Installation(find("chromium", "chromium-browser", "google-chrome"), find("chromedriver")));

    private record Installation(Path browser, Path driver) {}

    private final ChromeDriver driver;

    public Chromium() {
        Installation installed = INSTALLED.get();
        var logs = new LoggingPreferences();
        logs.enable(LogType.BROWSER, Level.WARNING);
        logs.enable(LogType.PERFORMANCE, Level.ALL);
        var options = new ChromeOptions()
                .setBinary(installed.browser().toFile())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-dev-shm-usage",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync");
        // Chromium's sandbox refuses to start as root.
        if ("root".equals(System.getProperty("user.name"))) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability(ChromeOptions.LOGGING_PREFS, logs);
        // With the driver named, Selenium downloads nothing.
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(installed.driver().toFile())
                        .build(),
                options);
        driver.manage().timeouts().implicitlyWait(PATIENCE).scriptTimeout(PATIENCE);
        driver.get("about:blank");
        takeRequests();
    }

    private static Path find(String... names) {
        return Stream.of(names)
                .flatMap(name -> Programs.find(name, Programs.searchPath()).stream())
                .findFirst()
                .orElseThrow(
                        () -> new OnDemand.Unavailable(
                                "put chromium and chromedriver on the PATH; on Debian, apt-get install chromium chromium-driver"));
    }

    public void open(String url, int width, int height) {
        driver.get("about:blank");
        resize(width, height);
        driver.get(url);
        settle();
    }

    public void resize(int width, int height) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
        await("innerWidth == " + width);
    }

    /** Waits until a script's condition holds, and the page has been drawn since. */
    public void await(String condition) {
        driver.executeAsyncScript(
                "const check = () => " + condition + " ? arguments[0]() : setTimeout(check, 20); check()");
        settle();
    }

    /** A drawing learns its size during a frame, so it has that once the next frame begins. */
    private void settle() {
        driver.executeAsyncScript("requestAnimationFrame(() => requestAnimationFrame(() => arguments[0]()))");
    }

    public WebElement element(String css) {
        return driver.findElement(By.cssSelector(css));
    }

    /** The text of each match, of which there must be one at least. */
    public List<String> texts(String css) {
        element(css);
        List<?> texts = (List<?>) driver.executeScript(
                "return [...document.querySelectorAll(arguments[0])].map(found => found.textContent)", css);
        return texts.stream().map(String::valueOf).toList();
    }

    /** Waits for the page with this heading. */
    public void awaitHeading(String text) {
        driver.findElement(By.xpath("//h1[. = '" + text + "']"));
        settle();
    }

    public Object evaluate(String expression) {
        return driver.executeScript("return " + expression);
    }

    public ChromeDriver driver() {
        return driver;
    }

    /** The warnings and errors since the last call, refusals by the content security policy included. */
    public List<String> takeConsole() {
        return log(LogType.BROWSER).toList();
    }

    /** The addresses asked for since the last call. */
    public List<String> takeRequests() {
        return log(LogType.PERFORMANCE)
                .filter(message -> message.contains("\"Network.requestWillBeSent\""))
                .flatMap(message -> URL.matcher(message).results())
                .map(url -> url.group(1))
                .filter(url -> !url.isEmpty())
                .toList();
    }

    private Stream<String> log(String type) {
        return driver.manage().logs().get(type).getAll().stream().map(LogEntry::getMessage);
    }

    @Override
    public void close() {
        driver.quit();
    }

    /** "light" or "dark". */
    public void prefer(String scheme) {
        driver.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
    }
}
