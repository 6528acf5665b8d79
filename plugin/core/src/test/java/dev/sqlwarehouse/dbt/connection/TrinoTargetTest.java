package dev.sqlwarehouse.dbt.connection;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.Headers;
import dev.sqlwarehouse.testing.Certificate;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import dev.sqlwarehouse.testing.TlsGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What Trino's driver sends for a profile, and to which servers. */
class TrinoTargetTest {
    private static final String LDAP = "method: ldap, user: ann, password: pa55-of-ann, ";

    @TempDir
    private static Path keys;

    private static Certificate own;
    private static Certificate other;

    private TlsGateway gateway;
    private TestProject project;

    @BeforeAll
    static void makeCertificates() throws Exception {
        own = Certificate.create(keys, "server");
        other = Certificate.create(keys, "other");
    }

    @BeforeEach
    void start(@TempDir Path folder) throws Exception {
        gateway = new TlsGateway(own);
        project = new TestProject(folder, TestEngine.DUCKDB);
        project.forgetConnection();
        project.setEnvironment("HOME", folder.toString());
        project.write("dbt_project.yml", "name: depot\nprofile: depot\n");
    }

    @AfterEach
    void stop() {
        gateway.close();
    }

    /** The requests that got through the handshake. */
    private List<Headers> connect(String keys) {
        gateway.requests().clear();
        project.write(
                "profiles.yml",
                "depot: {target: t, outputs: {t: {type: trino, host: 127.0.0.1, port: %d, catalog: lake, schema: s, %s}}}"
                        .formatted(gateway.port(), keys));
        assertThat(project.fails("show -Dsql=\"select 1\""))
                .contains("cannot connect")
                .doesNotContain("pa55");
        return gateway.requests();
    }

    @Test
    void certDecidesWhichServerIsTrusted() throws IOException {
        project.write("root.crt", Files.readString(own.pem()));
        assertThat(connect(LDAP + "cert: root.crt")).isNotEmpty();
        assertThat(connect(LDAP + "cert: " + other.pem())).isEmpty();
        assertThat(connect(LDAP)).isEmpty();
        assertThat(connect(LDAP + "cert: false, http_scheme: http")).isNotEmpty();
        project.setEnvironment("REQUESTS_CA_BUNDLE", own.pem().toString());
        assertThat(connect(LDAP + "cert: true")).isNotEmpty();
    }

    @Test
    void theSessionIsThatOfTheImpersonatedUser() {
        Headers request = connect(
                        LDAP
                                + "cert: false, impersonation_user: bob, client_tags: [night, etl], http_headers: {X-Api-Key: 'pa55:word'}")
                .get(0);
        assertThat(request.getFirst("X-Trino-User")).isEqualTo("bob");
        assertThat(request.getFirst("Authorization")).isEqualTo("Basic YW5uOnBhNTUtb2YtYW5u");
        assertThat(request.getFirst("X-Trino-Client-Tags")).contains("night", "etl");
        assertThat(request.getFirst("X-Api-Key")).isEqualTo("pa55:word");
    }

    @Test
    void aTokenNamesItsOwnUser() {
        Headers request =
                connect("method: jwt, jwt_token: pa55-token, cert: false").get(0);
        assertThat(request.getFirst("Authorization")).isEqualTo("Bearer pa55-token");
        assertThat(request.getFirst("X-Trino-User")).isNull();
    }
}
