package dev.sqlwarehouse.contract;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.Tag;

/**
 * Marks a test that varies what another one shows. A goal takes seconds on Trino, so there it runs only with
 * {@code -Pexhaustive}.
 */
@Retention(RetentionPolicy.RUNTIME)
@Tag("variant")
@interface Variant {}
