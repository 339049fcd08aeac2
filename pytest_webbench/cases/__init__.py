"""Cases, and the readers that find them in fixture folders, flat trees and datasets."""
