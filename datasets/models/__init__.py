from datasets.models.batches import Experiment, RegressionBatch
from datasets.models.datasets import Dataset, DatasetVersion, Item, Membership

__all__ = ["Dataset", "DatasetVersion", "Experiment", "Item", "Membership", "RegressionBatch"]
