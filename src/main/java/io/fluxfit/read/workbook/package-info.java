/** Workbooks, which are read as the text of one sheet. */
@NullMarked
package io.fluxfit.read.workbook;

import org.jspecify.annotations.NullMarked;
