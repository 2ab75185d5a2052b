// Package pythonpackage installs the distribution in python/ and runs its tests.
package pythonpackage
